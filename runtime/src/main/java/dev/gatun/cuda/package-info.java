/** What only NVIDIA GPUs have: the checked form of the CUDA driver's API, beside the portable {@link dev.gatun.Device}. */
@NullMarked
package dev.gatun.cuda;

import org.jspecify.annotations.NullMarked;
