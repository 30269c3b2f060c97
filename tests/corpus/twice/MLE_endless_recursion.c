int dive(int depth) {
    volatile int here = depth;
    return depth < 0 ? 0 : dive(depth + 1) + here;
}

int main(void) { return dive(0); }
