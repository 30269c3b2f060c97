// says: undeclared_name
#include <bits/stdc++.h>

int main() { return undeclared_name; }
