import java.util.Scanner;

class Solver {
    static int dive(int depth) { return depth == 0 ? 2 : dive(depth - 1); }

    public static void main(String[] args) {
        int[] values = new int[14 << 20];
        java.util.Arrays.fill(values, new Scanner(System.in).nextInt());
        System.out.println(dive(100000) * values[12345]);
    }
}
