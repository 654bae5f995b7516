package warpbeam.drivers;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MD5Hash;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.apache.hadoop.util.LineReader;

/** Sleeps, then emits every key once, with a value that depends on the lines of its input files. */
public final class WorkMapper extends Mapper<IntWritable, NullWritable, IntWritable, LongWritable> {
  @Override
  public void run(Context task) throws IOException, InterruptedException {
    Configuration conf = task.getConfiguration();
    if (conf.getBoolean(WorkJob.FAIL, false)) throw new IOException("this job was asked to fail");

    Pace pace = new Pace();
    long digest = 0;
    for (String file : ((WorkInputFormat.Share) task.getInputSplit()).files) digest += digest(new Path(file), task);
    double tickSeconds = conf.getDouble(WorkJob.MAP_SECONDS, 0) / WorkInputFormat.TICKS;
    while (task.nextKeyValue()) pace.spend(tickSeconds, task);
    for (int key = 0; key < WorkJob.keys(conf); key++) task.write(new IntWritable(key), new LongWritable(key + digest));
  }

  /** A sum over lines, so that it does not matter how an earlier job split them into files. */
  private static long digest(Path file, Context task) throws IOException {
    long sum = 0;
    long bytes = 0;
    Text line = new Text();
    try (LineReader lines = new LineReader(file.getFileSystem(task.getConfiguration()).open(file))) {
      for (int read; (read = lines.readLine(line)) > 0; bytes += read) {
        sum += MD5Hash.digest(line.getBytes(), 0, line.getLength()).halfDigest();
      }
    }
    task.getCounter(FileInputFormatCounter.BYTES_READ).increment(bytes);
    return sum;
  }
}
