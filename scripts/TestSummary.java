import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * Sums up JUnit XML reports: each skip with its reason, each failure, and a last line of totals.
 *
 * <p>Usage: {@code java TestSummary.java STATUS ALLOWED FOLDER...}. STATUS is the exit status of the run that wrote
 * the reports. A skip whose reason does not start with a match of the pattern ALLOWED counts as a failure.
 */
final class TestSummary {
    private final Pattern allowed;
    private final List<String> failures = new ArrayList<>();
    private final Map<String, Map<String, Integer>> skipsByReason = new TreeMap<>();
    private int passed;
    private int skipped;

    private TestSummary(Pattern allowed) {
        this.allowed = allowed;
    }

    public static void main(String[] args) throws IOException, ParserConfigurationException {
        TestSummary summary = new TestSummary(Pattern.compile(args[1]));
        for (String folder : List.of(args).subList(2, args.length)) {
            if (Files.isDirectory(Path.of(folder))) {
                summary.readFolder(Path.of(folder));
            }
        }
        summary.print(Integer.parseInt(args[0]));
        System.exit(summary.failures.isEmpty() ? 0 : 1);
    }

    private void readFolder(Path folder) throws IOException, ParserConfigurationException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.sorted().toList()) {
                if (file.getFileName().toString().matches("TEST-.*\\.xml")) {
                    readReport(file);
                }
            }
        }
    }

    private void readReport(Path file) throws IOException, ParserConfigurationException {
        try {
            NodeList cases = DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(file.toFile())
                    .getElementsByTagName("testcase");
            for (int i = 0, count = cases.getLength(); i < count; i++) {
                add((Element) cases.item(i));
            }
        } catch (SAXException e) {
            failures.add(file + " is damaged: " + e.getMessage());
        }
    }

    private void add(Element test) {
        String owner = test.getAttribute("classname");
        String name = test.getAttribute("name");
        for (String tag : List.of("failure", "error")) {
            if (test.getElementsByTagName(tag).item(0) instanceof Element failure) {
                failures.add(owner + "." + name + ": " + message(failure));
                return;
            }
        }
        if (!(test.getElementsByTagName("skipped").item(0) instanceof Element skip)) {
            passed++;
            return;
        }
        String reason = message(skip)
                .replaceFirst("^(parent was skipped: )?(org\\.opentest4j\\.\\w+: )?(Assumption failed: )?", "");
        if (allowed.matcher(reason).lookingAt()) {
            skipped++;
            String method = name.replaceFirst("[(\\[].*", "");
            skipsByReason
                    .computeIfAbsent(reason, _ -> new TreeMap<>())
                    .merge(method.isEmpty() ? owner : owner + "." + method, 1, Integer::sum);
        } else {
            failures.add(owner + "." + name + ": may not be skipped here: " + reason);
        }
    }

    private static String message(Element outcome) {
        String text = outcome.hasAttribute("message") ? outcome.getAttribute("message") : outcome.getTextContent();
        return text.strip().lines().findFirst().orElse("no reason given");
    }

    private void print(int status) {
        if (failures.isEmpty() && status != 0) {
            failures.add("the run itself failed with status " + status + "; its output above says why");
        } else if (failures.isEmpty() && passed == 0) {
            failures.add("no test ran");
        }
        skipsByReason.forEach((reason, tests) -> {
            System.out.printf("%nSkipped, %s%n", reason);
            tests.forEach(
                    (test, cases) -> System.out.println("  " + test + (cases > 1 ? " (" + cases + " cases)" : "")));
        });
        if (!failures.isEmpty()) {
            System.out.printf("%nFailed%n");
            failures.forEach(failure -> System.out.println("  " + failure));
        }
        System.out.printf("%n%s passed, %s failed, %s skipped%n", passed, failures.size(), skipped);
    }
}
