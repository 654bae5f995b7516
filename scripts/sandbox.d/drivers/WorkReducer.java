package warpbeam.drivers;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.Reducer;

/** Sums each key's values and sleeps for that key's part of the total reduce work. */
public final class WorkReducer extends Reducer<IntWritable, LongWritable, IntWritable, LongWritable> {
  private final Pace pace = new Pace();

  @Override
  protected void reduce(IntWritable key, Iterable<LongWritable> values, Context task)
      throws IOException, InterruptedException {
    Configuration conf = task.getConfiguration();
    pace.spend(conf.getDouble(WorkJob.REDUCE_SECONDS, 0) * fraction(key.get(), conf), task);
    long sum = 0;
    for (LongWritable value : values) sum += value.get();
    task.write(key, new LongWritable(sum));
  }

  private static double fraction(int key, Configuration conf) {
    int keys = WorkJob.keys(conf);
    double skew = conf.getDouble(WorkJob.SKEW, 0);
    if (skew == 0 || keys == 1) return 1.0 / keys;
    return key == 0 ? skew : (1 - skew) / (keys - 1);
  }
}
