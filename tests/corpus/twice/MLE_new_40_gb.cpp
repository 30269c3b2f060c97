// says: asked for far more
int main() {
    char *volatile big = new char[40000000000];
    big[0] = 1;
}
