/**
 * Chooses among ways of doing one thing by timing them on the device at hand.
 *
 * {@snippet :
 * record Scale(float factor, FloatArray x) {}
 *
 * static final Tunable<Scale> SCALE = Tunable.<Scale>builder("scale", call -> TuningKey.ofSizes(call.x().length()))
 *         .candidate("each", (target, call) -> target.forEach(call.x().length(), i -> scale(call, i)))
 *         .sweepGroupSize("groups", (target, call, size) -> target.launch(Grid.covering(call.x().length(), size), item -> {
 *             if (item.globalX() < call.x().length()) scale(call, item.globalX());
 *         }))
 *         .build();
 *
 * SCALE.run(stream, new Scale(2, x));
 * }
 *
 * The first call for a {@linkplain dev.gatun.tune.TuningKey key} on a device measures the candidates on copies of its
 * arguments. Later calls, also those of later processes, run the fastest at once. A {@link dev.gatun.compile.WarmUp} does the
 * measuring before the first real call. {@link dev.gatun.tune.Tunable} has the rules.
 */
@NullMarked
package dev.gatun.tune;

import org.jspecify.annotations.NullMarked;
