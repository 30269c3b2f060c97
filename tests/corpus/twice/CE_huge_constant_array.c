// says: limit
const int table[500000000] = {1};

int main(int count, char **arguments) { return table[count]; }
