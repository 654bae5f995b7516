package warpbeam.drivers;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;

/** Ignores the result of its job, which fails, as careless drivers do. */
public final class ExitsZero {
  public static void main(String[] args) throws Exception {
    Job job = WorkJob.create(new Configuration(), "exits-zero");
    WorkJob.makeFail(job);
    WorkJob.run(job, args[0]);
  }
}
