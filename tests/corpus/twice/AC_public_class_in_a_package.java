package camp.day1;

import java.util.Scanner;

/* public class Decoy { */
class Caller {
    public static class Inner {}
    static final String TEXT = "public class Other {";
    static final long WIDE = 1L << 40;
    static void call() { Sum.main(new String[0]); }
}

public final class Sum {
    public static void main(String[] args) {
        System.out.printf("%d%n", 2 * new Scanner(System.in).nextInt());
    }
}
