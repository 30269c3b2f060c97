// The secret is from 1 to 100. Each guess gets "<", ">" or "=". Only "?" is not counted among the 7 allowed.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    int secret, guesses = 0;
    char word[16];
    fscanf(fopen(arguments[1], "r"), "%d", &secret);
    while (scanf("%15s", word) == 1) {
        int guess = atoi(word);
        if (word[0] != '?' && (guess < 1 || guess > 100 || ++guesses > 7)) {
            fprintf(stderr, "illegal query %s", word);
            return 43;
        }
        puts(secret < guess ? "<" : secret > guess ? ">" : "=");
        fflush(stdout);
        if (guess == secret) return 42;
    }
    fputs("no more queries", stderr);
    return 43;
}
