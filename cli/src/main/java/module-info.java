/** The gatun command. */
module dev.gatun.cli {
    requires com.fasterxml.jackson.core;
    requires dev.gatun.kernels;
    requires dev.gatun.pauli;
    requires dev.gatun.rtl;
    requires dev.gatun.runtime;
    requires info.picocli;
    requires jdk.compiler;
    requires me.tongfei.progressbar;
    requires static org.jspecify;

    opens dev.gatun.cli to
            info.picocli;
    opens dev.gatun.cli.workloads to
            dev.gatun.runtime;

    uses dev.gatun.dispatch.OperationProvider;

    provides dev.gatun.dispatch.OperationProvider with
            dev.gatun.cli.workloads.BuiltInOperations;
}
