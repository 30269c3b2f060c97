// says: No such file
__attribute__((used, section(".interp"))) const char loader[] = "/nowhere";

int main(void) { return 1; }
