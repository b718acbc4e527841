/** The gatun command. */
module dev.gatun.cli {
    requires dev.gatun.runtime;
    requires info.picocli;
    requires jdk.compiler;
    requires static org.jspecify;

    opens dev.gatun.cli to
            info.picocli;
}
