import java.util.Scanner;

public class Shuttle {
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        long stops = input.nextLong(), rides = input.nextLong();
        long travelled = rides % 2 == 0 ? rides / 2 * (rides + 1) : (rides + 1) / 2 * rides;
        System.out.println(travelled % stops);
    }
}
