public @SuppressWarnings({"unchecked", "unused"}) final class Twice {
    public static void main(String... args) {
        System.out.println(2 * new java.util.Scanner(System.in).nextInt());
    }
}
