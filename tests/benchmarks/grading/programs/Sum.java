import java.io.*;

public class Sum {
    public static void main(String[] args) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));
        in.nextToken();
        long total = 0;
        for (int left = (int) in.nval; left > 0; left--) {
            in.nextToken();
            total += (long) in.nval;
        }
        System.out.println(total);
    }
}
