package dev.gatun.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds the direction of imports, and says which packages may touch the machine. */
class ArchitectureTest {
    private static final JavaClasses GATUN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.gatun");

    private static final String BINDINGS = "dev.gatun.bindings..";
    private static final String JIT = "dev.gatun.jit..";
    private static final String NATIVE = "dev.gatun.x86..";
    private static final String CLI = "dev.gatun.cli..";
    private static final String RTL = "dev.gatun.rtl..";
    private static final String PAULI = "dev.gatun.pauli..";
    private static final String KERNELS = "dev.gatun.kernels..";
    private static final String[] RUNTIME = {
        "dev.gatun",
        "dev.gatun.bind",
        "dev.gatun.collectives",
        "dev.gatun.compile",
        "dev.gatun.cuda",
        "dev.gatun.tune",
        "dev.gatun.dispatch",
        "dev.gatun.lanes",
        "dev.gatun.ze",
        "dev.gatun.runtime.."
    };
    private static final String[] NATIVE_CALLERS = {
        BINDINGS,
        "dev.gatun.runtime.cpu..",
        "dev.gatun.runtime.cuda..",
        "dev.gatun.runtime.jvm..",
        "dev.gatun.runtime.mpi..",
        "dev.gatun.runtime.ze.."
    };

    /** The restricted methods of JDK 22 to 25. */
    private static final Set<String> RESTRICTED = Set.of(
            "java.lang.ModuleLayer$Controller.enableNativeAccess",
            "java.lang.Runtime.load",
            "java.lang.Runtime.loadLibrary",
            "java.lang.System.load",
            "java.lang.System.loadLibrary",
            "java.lang.foreign.AddressLayout.withTargetLayout",
            "java.lang.foreign.Linker.downcallHandle",
            "java.lang.foreign.Linker.upcallStub",
            "java.lang.foreign.MemorySegment.reinterpret",
            "java.lang.foreign.SymbolLookup.libraryLookup");

    private static final String THREADS_FILES_AND_DOWNCALLS = String.join(
            "|",
            "java\\.lang\\.(Thread|Thread\\$.*|ThreadGroup|Process.*)",
            "java\\.lang\\.foreign\\.(Linker.*|SymbolLookup)",
            "java\\.util\\.Timer",
            "java\\.util\\.concurrent\\.(.*Executor.*|ForkJoin.*|CompletableFuture|ThreadFactory)",
            "java\\.io\\.(File|File[A-Z].*|RandomAccessFile)",
            "java\\.nio\\.(file|channels)\\..*",
            "java\\.net\\..*");

    @Test
    void importsPointOnlyDownwards() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("cli")
                .definedBy(CLI)
                .layer("rtl")
                .definedBy(RTL)
                .layer("pauli")
                .definedBy(PAULI)
                .layer("kernels")
                .definedBy(KERNELS)
                .layer("runtime")
                .definedBy(RUNTIME)
                .layer("native")
                .definedBy(NATIVE)
                .layer("jit")
                .definedBy(JIT)
                .layer("bindings")
                .definedBy(BINDINGS)
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("rtl")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("pauli")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("kernels")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("runtime")
                .mayOnlyBeAccessedByLayers("cli", "rtl", "pauli", "kernels")
                .whereLayer("native")
                .mayOnlyBeAccessedByLayers("runtime")
                .whereLayer("jit")
                .mayOnlyBeAccessedByLayers("native", "runtime")
                .whereLayer("bindings")
                .mayOnlyBeAccessedByLayers("runtime")
                .check(GATUN);
    }

    @Test
    void theCommandTheLibraryAndTheSimulatorsUseThePublicApiAlone() {
        noClasses()
                .that()
                .resideInAnyPackage(CLI, RTL, PAULI, KERNELS)
                .should()
                .dependOnClassesThat(resideInAPackage("dev.gatun.runtime.."))
                .check(GATUN);
    }

    @Test
    void theCompilersUseNoDowncallThreadOrFile() {
        DescribedPredicate<JavaAccess<?>> parallelStream = describe(
                "a parallel stream", access -> access.getName().matches("parallel(Stream|Sort|SetAll|Prefix)?"));
        noClasses()
                .that()
                .resideInAnyPackage(JIT, NATIVE)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(THREADS_FILES_AND_DOWNCALLS)
                .orShould()
                .accessTargetWhere(parallelStream)
                .check(GATUN);
    }

    @Test
    void onlyBindingsAndBackEndsCallRestrictedMethods() {
        DescribedPredicate<JavaAccess<?>> restricted = describe(
                "a restricted method",
                access -> RESTRICTED.contains(access.getTargetOwner().getName() + "." + access.getName()));
        assertTrue(GATUN.stream()
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .anyMatch(restricted));
        noClasses()
                .that()
                .resideOutsideOfPackages(NATIVE_CALLERS)
                .should()
                .accessTargetWhere(restricted)
                .orShould()
                .dependOnClassesThat(resideInAPackage(BINDINGS))
                .check(GATUN);
    }

    @Test
    void theLibraryNeedsNothingButTheJdkAndAsmUntilItMakesAStubClass() {
        classes()
                .that()
                .resideOutsideOfPackages(CLI, RTL)
                .and()
                .haveNameNotMatching("dev\\.gatun\\.runtime\\.stub\\.StubClass.*")
                .should()
                .onlyDependOnClassesThat(
                        resideInAnyPackage("dev.gatun..", "java..", "jdk..", "org.objectweb.asm..", "org.jspecify.."))
                .check(GATUN);
    }

    @Test
    void everyPackageThatIsNotGeneratedIsNullMarked() {
        List<String> unmarked = GATUN.stream()
                .map(JavaClass::getPackage)
                .filter(place -> !place.getName().startsWith("dev.gatun.bindings."))
                .filter(place -> !place.isAnnotatedWith("org.jspecify.annotations.NullMarked"))
                .map(place -> place.getName())
                .distinct()
                .toList();
        assertEquals(List.of(), unmarked);
    }
}
