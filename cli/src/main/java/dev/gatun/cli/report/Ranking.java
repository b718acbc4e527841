package dev.gatun.cli.report;

import dev.gatun.dispatch.Criterion;
import dev.gatun.dispatch.DeviceProfile;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Failure;
import dev.gatun.dispatch.Link;
import dev.gatun.dispatch.Measurement;
import dev.gatun.dispatch.Policy;
import dev.gatun.dispatch.ProfileReport;
import dev.gatun.dispatch.SizeClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A profile in the order in which it is shown: by operation, then by size, then best first. The three forms all show this. */
public record Ranking(Rule rule, List<DeviceProfile> devices, List<Link> links, List<Section> sections) {
    /** What a {@link Policy} was made from. Without a ceiling, any finite error may win. */
    public record Rule(Criterion criterion, double penalty, OptionalDouble ceiling) {
        public Policy policy() {
            Policy policy = Policy.of(criterion).withPenalty(penalty);
            return ceiling.isPresent() ? policy.withErrorCeiling(ceiling.getAsDouble()) : policy;
        }

        String description() {
            String order = switch (criterion) {
                case FASTEST -> "latency";
                case MOST_ACCURATE -> "error, then latency";
                case BALANCED -> "latency x (1 + " + Figures.number(penalty) + " x error)";
            };
            return "Ranked by " + order
                    + (ceiling.isPresent() ? ", among errors up to " + Figures.error(ceiling.getAsDouble()) : "")
                    + ". Inputs are on the device; the error is the largest relative one.";
        }
    }

    /** One operation. */
    public record Section(String name, ElementType type, List<Size> sizes) {
        String typeName() {
            return type.name().toLowerCase(Locale.ROOT);
        }

        public String label() {
            return name + " (" + typeName() + ")";
        }
    }

    /**
     * One size of an operation.
     *
     * @param ranked best first
     * @param unranked those whose error is too great, and then the reference
     */
    public record Size(
            List<Long> extents, List<Measurement> ranked, List<Measurement> unranked, List<Failure> failures) {
        public String label() {
            return extents.stream().map(String::valueOf).collect(Collectors.joining("x"));
        }

        List<Measurement> all() {
            return Stream.concat(ranked.stream(), unranked.stream()).toList();
        }

        /** Whether implementations were tried, and each of them threw. */
        public boolean allFailed() {
            return !failures.isEmpty() && all().stream().allMatch(Measurement::isReference);
        }

        SizeClass sizeClass() {
            return SizeClass.of(extents.stream().mapToLong(Long::longValue).toArray());
        }

        /** The logarithm of the product of the extents. */
        double log2() {
            return extents.stream()
                            .mapToDouble(extent -> Math.log((double) Math.max(1, extent)))
                            .sum()
                    / Math.log(2);
        }
    }

    private record Key(String name, ElementType type) {}

    /** Ranks the operations of a report for which {@code shown} holds. */
    public static Ranking of(ProfileReport report, Rule rule, BiPredicate<String, ElementType> shown) {
        // Each size that was profiled has at least its reference's measurement.
        Map<Key, Map<List<Long>, List<Measurement>>> grouped = new LinkedHashMap<>();
        for (Measurement each : report.measurements()) {
            if (shown.test(each.operation(), each.elementType())) {
                grouped.computeIfAbsent(new Key(each.operation(), each.elementType()), _ -> new LinkedHashMap<>())
                        .computeIfAbsent(each.extents(), _ -> new ArrayList<>())
                        .add(each);
            }
        }
        List<Section> sections = new ArrayList<>();
        grouped.forEach((key, bySize) -> {
            List<Size> sizes = bySize.values().stream()
                    .map(measurements -> size(measurements, report.failures(), rule.policy()))
                    .sorted(Comparator.comparingDouble(Size::log2))
                    .toList();
            sections.add(new Section(key.name(), key.type(), sizes));
        });
        return new Ranking(rule, report.devices(), report.links(), sections);
    }

    private static Size size(List<Measurement> measurements, List<Failure> failures, Policy policy) {
        Measurement any = measurements.getFirst();
        List<Measurement> ranked = policy.rank(measurements);
        List<Measurement> unranked = measurements.stream()
                .filter(each -> !ranked.contains(each))
                .sorted(Comparator.comparing(Measurement::isReference).thenComparingDouble(Measurement::nanos))
                .toList();
        List<Failure> own = failures.stream()
                .filter(each -> each.operation().equals(any.operation())
                        && each.elementType() == any.elementType()
                        && each.extents().equals(any.extents()))
                .toList();
        return new Size(any.extents(), ranked, unranked, own);
    }
}
