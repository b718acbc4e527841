import dev.gatun.Atomics;
import dev.gatun.Device;
import dev.gatun.Grid;
import dev.gatun.Subgroup;

/**
 * Prices a European call by simulation, and compares with the Black-Scholes formula.
 *
 * <p>Usage: {@code gatun run examples/MonteCarlo.java [PATHS]}. The random numbers are a function of the path's number,
 * so items share no state, and every device simulates the same paths.
 */
public class MonteCarlo {
    private static final int GROUP_SIZE = 128;
    private static final int PATHS_PER_ITEM = 256;
    private static final int SEED = 20_111_112;

    /** A captured record's fields become the kernel's arguments. */
    record Call(double spot, double strike, double rate, double volatility, double years) {
        /** What the call is worth today, if the stock's random walk ends this many deviations from its mean. */
        double payoff(double deviations) {
            double drift = (rate - volatility * volatility / 2) * years;
            double price = spot * Math.exp(drift + volatility * Math.sqrt(years) * deviations);
            return Math.exp(-rate * years) * Math.max(price - strike, 0);
        }

        double blackScholes() {
            double spread = volatility * Math.sqrt(years);
            double d = (Math.log(spot / strike) + rate * years) / spread + spread / 2;
            return spot * normalCdf(d) - strike * Math.exp(-rate * years) * normalCdf(d - spread);
        }
    }

    /** Philox 4x32 with ten rounds (Salmon, Moraes, Dror and Shaw, 2011). In a kernel, this record is four registers. */
    record Philox(int a, int b, int c, int d) {
        static Philox of(long counter, int seed) {
            Philox bits = new Philox((int) counter, (int) (counter >>> 32), 0, 0);
            for (int round = 0; round < 10; round++) {
                bits = bits.mixed(seed + round * 0x9e3779b9, round * 0xbb67ae85);
            }
            return bits;
        }

        private Philox mixed(int firstKey, int secondKey) {
            long p = Integer.toUnsignedLong(a) * 0xd2511f53L;
            long q = Integer.toUnsignedLong(c) * 0xcd9e8d57L;
            return new Philox((int) (q >>> 32) ^ b ^ firstKey, (int) q, (int) (p >>> 32) ^ d ^ secondKey, (int) p);
        }

        /** A standard normal number, by Box and Muller's transform. */
        double normal() {
            return Math.sqrt(-2 * Math.log(uniform(a, b))) * Math.cos(2 * Math.PI * uniform(c, d));
        }

        /** A number strictly between 0 and 1, from 52 of these bits. */
        private static double uniform(int high, int low) {
            return ((high >>> 6) * 0x1p26 + (low >>> 6) + 0.5) * 0x1p-52;
        }
    }

    record Estimate(double price, double standardError) {}

    public static void main(String[] args) {
        long paths = Argument.count(args, "MonteCarlo.java [PATHS]", 4_000_000, 100_000_000_000L);
        Call call = new Call(100, 105, 0.03, 0.25, 1);

        Estimate estimate;
        try (Device device = Device.best()) {
            System.out.printf("paths    %d%n", paths);
            System.out.printf("device   %s%n", device.info());
            estimate = simulate(device, call, paths);
        }
        System.out.printf("price    %.5f +- %.5f%n", estimate.price(), estimate.standardError());
        System.out.printf("formula  %.5f%n", call.blackScholes());

        if (paths < 1000) {
            System.out.println("results  too few paths to compare");
        } else if (Math.abs(estimate.price() - call.blackScholes()) < 5 * estimate.standardError()) {
            System.out.println("results  agree");
        } else {
            throw new AssertionError("the results are more than five standard errors apart");
        }
    }

    static Estimate simulate(Device device, Call call, long paths) {
        double[] totals = new double[2];
        device.launch(Grid.covering(Math.ceilDiv(paths, PATHS_PER_ITEM), GROUP_SIZE), item -> {
            long first = ((long) item.groupX() * GROUP_SIZE + item.localX()) * PATHS_PER_ITEM;
            double sum = 0;
            double squares = 0;
            for (int k = 0; k < PATHS_PER_ITEM && first + k < paths; k++) {
                double payoff = call.payoff(Philox.of(first + k, SEED).normal());
                sum += payoff;
                squares += payoff * payoff;
            }
            // One atomic for each subgroup, not for each item. Their order varies, and so do the sums' last bits.
            Subgroup subgroup = item.subgroup();
            sum = subgroup.sum(sum);
            squares = subgroup.sum(squares);
            if (subgroup.index() == 0) {
                Atomics.add(totals, 0, sum);
                Atomics.add(totals, 1, squares);
            }
        });
        double mean = totals[0] / paths;
        return new Estimate(mean, Math.sqrt(Math.max(totals[1] / paths - mean * mean, 0) / paths));
    }

    /** By a Taylor series, which is accurate to about 1e-15 for any x of moderate size. */
    static double normalCdf(double x) {
        double sum = 0;
        double term = x;
        for (int k = 3; sum + term != sum; k += 2) {
            sum += term;
            term *= x * x / k;
        }
        return 0.5 + sum * Math.exp(-x * x / 2) / Math.sqrt(2 * Math.PI);
    }
}
