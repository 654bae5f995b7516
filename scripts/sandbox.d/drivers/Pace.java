package warpbeam.drivers;

import java.util.concurrent.TimeUnit;
import org.apache.hadoop.util.Progressable;

/** Sleeps towards a running deadline, so that many short sleeps add up to exactly their sum. */
final class Pace {
  private static final long LONGEST_NAP_NANOS = TimeUnit.SECONDS.toNanos(1);
  private long deadline = System.nanoTime();

  void spend(double seconds, Progressable task) throws InterruptedException {
    deadline += (long) (seconds * 1e9);
    for (long left; (left = deadline - System.nanoTime()) > 0; task.progress()) {
      TimeUnit.NANOSECONDS.sleep(Math.min(left, LONGEST_NAP_NANOS));
    }
  }
}
