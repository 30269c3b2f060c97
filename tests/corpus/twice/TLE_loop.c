// says: CPU time limit
int main(void) { for (;;); }
