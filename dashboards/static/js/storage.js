// What this browser keeps for the account that is logged in.
//
// A browser tab reads a value once and then has its own, so that a choice made in one tab never changes another.
// A reload finds the tab's own again, and a new tab finds the latest of any.
import { url } from "./addresses.js";

const PREFIX = `drafts ${url("/")} `; // one host may serve several contests
const OWNER = `${PREFIX}owner`;
const stores = [sessionStorage, localStorage];
const inMemory = new Map();

export function load(login, name) {
  const key = `${PREFIX}${login} ${name}`;
  if (!inMemory.has(key)) inMemory.set(key, JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "{}"));
  return inMemory.get(key);
}

export function save(login, name, value) {
  const key = `${PREFIX}${login} ${name}`;
  inMemory.set(key, value);
  for (const store of stores) {
    store.removeItem(key);
    try {
      if (Object.keys(value).length) store.setItem(key, JSON.stringify(value));
    } catch (error) {
      if (error.name !== "QuotaExceededError") throw error; // what does not fit lasts as long as the page
    }
  }
}

// A login that only ran out leaves its drafts for its own return. They go when anyone else comes.
export function openFor(login) {
  for (const store of stores) {
    if (store.getItem(OWNER) === login) continue;
    empty(store);
    store.setItem(OWNER, login);
  }
}

export function forgetAll() {
  inMemory.clear();
  stores.forEach(empty);
}

function empty(store) {
  for (const key of Object.keys(store)) if (key.startsWith(PREFIX)) store.removeItem(key);
}

// Another tab has logged out.
addEventListener("storage", ({ key, newValue }) => {
  if (key !== OWNER || newValue !== null) return;
  inMemory.clear();
  empty(sessionStorage);
});
