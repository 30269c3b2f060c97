// What to ask for to reach one of the contest's paths: `url` in the templates, which also set data-prefix.
export function url(path) {
  return location.origin + (document.documentElement.dataset.prefix ?? "") + path;
}
