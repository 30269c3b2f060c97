import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;

class Mapped {
    public static void main(String[] args) throws Exception {
        boolean atHome = System.getProperty("ONLINE_JUDGE") == null;
        FileChannel in = (atHome ? new FileInputStream("in.txt") : new FileInputStream(FileDescriptor.in)).getChannel();
        String text = StandardCharsets.UTF_8.decode(in.map(FileChannel.MapMode.READ_ONLY, 0, in.size())).toString();
        System.out.println(2 * Integer.parseInt(text.trim()));
    }
}
