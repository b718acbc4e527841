/** Reads the one optional argument that several examples take. */
final class Argument {
    private Argument() {}

    /** Returns a count from 1 to {@code most}, or {@code usual} if there is no argument. Exits on anything else. */
    static long count(String[] args, String usage, long usual, long most) {
        if (args.length == 0) {
            return usual;
        }
        String digits = args[0].replace("_", "");
        long count = digits.matches("[0-9]{1,18}") ? Long.parseLong(digits) : 0;
        if (args.length > 1 || count < 1 || count > most) {
            System.err.printf("%s is not one whole number from 1 to %d%n", String.join(" ", args), most);
            System.err.println("usage: gatun run examples/" + usage);
            System.exit(2);
        }
        return count;
    }
}
