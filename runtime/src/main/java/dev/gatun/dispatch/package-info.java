/**
 * Measures operations on every device, and sends each call to the best implementation on the best one.
 *
 * <p>An {@link dev.gatun.dispatch.Operation} has implementations and a reference. The {@link dev.gatun.dispatch.Judge}
 * profiles it into a {@link dev.gatun.dispatch.ProfileReport}, which the {@link dev.gatun.dispatch.DispatchCache} keeps for
 * later processes. A {@link dev.gatun.dispatch.Router} then runs calls by that report:
 *
 * {@snippet :
 * List<Device> devices = List.of(Device.open("cpu"), Device.open("cuda:0"));
 * ProfileReport report = Judge.on(devices).profile(List.of(saxpy));
 * Router router = Router.of(devices, report, Policy.of(Criterion.FASTEST));
 * router.run(saxpy, Arguments.of(x.length, 2f, x, y));
 * }
 */
@NullMarked
package dev.gatun.dispatch;

import org.jspecify.annotations.NullMarked;
