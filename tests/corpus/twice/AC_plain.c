#include <math.h>
#include <stdio.h>

int main(void) {
    double n;
    if (scanf("%lf", &n) == 1) printf("%.0f\n", cbrt(8 * n * n * n));
}
