/**
 * One partition's terms in device memory, and the kernels that work on them. It knows nothing of circuits or of other partitions.
 *
 * <p>A term lives in the <em>bucket</em> that a linear hash of its key names, so a gate's mask moves all terms of one bucket to one
 * other. One group works on one bucket. A term that is dropped leaves a <em>hole</em>, which a later gate fills.
 *
 * <p>Gates come in <em>windows</em> of up to 31 probes. {@link dev.gatun.pauli.store.Index} gives each term a <em>syndrome</em>, with
 * a bit for each probe that it anticommutes with. Then, for each gate, {@link dev.gatun.pauli.store.Select} reads only syndromes to list
 * the <em>hits</em>, the terms that the gate touches, and {@link dev.gatun.pauli.store.Merge} gives each bucket what the hits of its
 * source buckets send it. The list keeps the old coefficients, so a gate that runs out of room can be undone.
 */
@NullMarked
package dev.gatun.pauli.store;

import org.jspecify.annotations.NullMarked;
