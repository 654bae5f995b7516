package warpbeam.drivers;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/** One driver, two applications in turn: OUTPUT/second is made from OUTPUT/first. */
public final class TwoJobs {
  public static void main(String[] args) throws Exception {
    String between = args[0] + "/first";
    if (!WorkJob.run(WorkJob.create(new Configuration(), "two-jobs-first"), between)) System.exit(1);
    Job second = WorkJob.create(new Configuration(), "two-jobs-second");
    FileInputFormat.setInputPaths(second, between);
    System.exit(WorkJob.run(second, args[0] + "/second") ? 0 : 1);
  }
}
