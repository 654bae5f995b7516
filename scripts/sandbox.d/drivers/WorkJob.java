package warpbeam.drivers;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** The job behind every driver. It writes one sum for each key, the same at any reducer count. */
final class WorkJob {
  static final String MAPS = "work.maps";
  static final String MAP_SECONDS = "work.map-seconds";
  static final String REDUCE_SECONDS = "work.reduce-seconds";
  static final String KEYS = "work.keys";
  static final String SKEW = "work.skew";
  static final String FAIL = "work.fail";

  private WorkJob() {}

  static Job create(Configuration conf, String name) throws IOException {
    Job job = Job.getInstance(conf, name);
    job.setJarByClass(WorkJob.class);
    job.setInputFormatClass(WorkInputFormat.class);
    job.setMapperClass(WorkMapper.class);
    job.setReducerClass(WorkReducer.class);
    job.setOutputKeyClass(IntWritable.class);
    job.setOutputValueClass(LongWritable.class);
    return job;
  }

  static void makeFail(Job job) {
    job.getConfiguration().setBoolean(FAIL, true);
    job.setMaxMapAttempts(1);
  }

  static boolean run(Job job, String output) throws Exception {
    FileOutputFormat.setOutputPath(job, new Path(output));
    return job.waitForCompletion(true);
  }

  static int maps(Configuration conf) {
    return conf.getInt(MAPS, 1);
  }

  static int keys(Configuration conf) {
    return conf.getInt(KEYS, 240);
  }
}
