package dev.gatun.pauli.text;

import dev.gatun.pauli.algebra.Gate;
import java.util.Collections;
import java.util.List;

/**
 * A gate that a statement can name. What it expands to is counted when it is defined, so that nothing too large is ever expanded. The counts
 * are doubles, which do not wrap around.
 *
 * @param gates how many it expands to
 * @param work how many calls and arithmetic operations that takes
 * @param depth how many definitions nest in it, itself included
 */
record Definition(String name, int parameters, int qubits, double gates, double work, int depth, Body body) {
    interface Body {
        void expand(double[] arguments, int[] qubits, List<Gate> out);
    }

    /**
     * A statement.
     *
     * @param operands qubits, or in a definition the numbers of its qubits
     * @param power how many times it is applied, or if negative its inverse
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Call(Definition callee, List<Expression> arguments, int[] operands, double power, Source source, int place) {
        double gates() {
            return power == 0 ? 0 : Math.abs(power) * callee.gates;
        }

        double work() {
            double work = 1 + operands.length + Math.max(1, Math.abs(power)) * (callee.work + 1);
            for (Expression argument : arguments) work += argument.size();
            return work;
        }

        void expand(double[] outer, int[] qubits, List<Gate> out) {
            double[] values = new double[arguments.size()];
            for (int k = 0; k < values.length; k++) {
                values[k] = arguments.get(k).value(outer);
                if (!Double.isFinite(values[k])) {
                    throw source.refuse(
                            place,
                            "parameter " + (k + 1) + " of " + Source.quote(callee.name) + " comes to " + values[k]);
                }
            }
            int start = out.size();
            for (int k = 0; k < Math.abs(power); k++) callee.body.expand(values, qubits, out);
            if (power >= 0) return;
            List<Gate> added = out.subList(start, out.size());
            Collections.reverse(added);
            added.replaceAll(Gate::inverse);
        }
    }

    static Definition of(String name, int parameters, int qubits, List<Call> calls) {
        double gates = 0;
        double work = 0;
        int depth = 0;
        for (Call call : calls) {
            gates += call.gates();
            work += call.work() + (call.power < 0 ? call.gates() : 0);
            depth = Math.max(depth, call.callee.depth);
        }
        return new Definition(name, parameters, qubits, gates, work, depth + 1, (arguments, on, out) -> {
            for (Call call : calls) {
                int[] inner = new int[call.operands.length];
                for (int k = 0; k < inner.length; k++) inner[k] = on[call.operands[k]];
                call.expand(arguments, inner, out);
            }
        });
    }
}
