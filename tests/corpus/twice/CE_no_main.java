// says: main
public class Main {}
