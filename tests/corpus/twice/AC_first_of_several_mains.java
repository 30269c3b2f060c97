class Helper {
    int twice;

    void main(String[] args) {
        twice = 2 * new java.util.Scanner(System.in).nextInt();
    }
}

class Solution {
    public static void main(String[] args) {
        Helper helper = new Helper();
        helper.main(args);
        System.out.println(helper.twice);
    }
}

class Generator {
    public static void main(String[] args) {
        System.out.println(21);
    }
}
