package warpbeam.drivers;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** A ToolRunner driver whose map and reduce work is set by its arguments. */
public final class Work extends Configured implements Tool {
  private static final String USAGE =
      "Usage: Work [--name N] [--maps M] [--map-seconds S] [--reduce-seconds TOTAL] [--keys K] [--skew FRACTION]"
          + " [--reduces R] [--input PATH] [--fail] [--fail-if PATH] OUTPUT";

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Work(), args));
  }

  @Override
  public int run(String[] args) throws Exception {
    Job job = WorkJob.create(getConf(), getConf().get(MRJobConfig.JOB_NAME, "work"));
    Deque<String> words = new ArrayDeque<>(Arrays.asList(args));
    try {
      String output = null;
      while (!words.isEmpty()) {
        String word = words.pop();
        if (word.startsWith("-")) applyOption(job, word, words);
        else if (output == null) output = word;
        else throw new IllegalArgumentException("unexpected argument " + word);
      }
      if (output == null) throw new IllegalArgumentException("OUTPUT is missing");
      return WorkJob.run(job, output) ? 0 : 1;
    } catch (IllegalArgumentException error) {
      System.err.println(error.getMessage() + "\n" + USAGE);
      return 2;
    }
  }

  private static void applyOption(Job job, String option, Deque<String> words) throws IOException {
    if (option.equals("--fail")) {
      WorkJob.makeFail(job);
      return;
    }
    if (words.isEmpty()) throw new IllegalArgumentException(option + " needs a value");
    String value = words.pop();
    Configuration conf = job.getConfiguration();
    switch (option) {
      case "--name":
        job.setJobName(value);
        break;
      case "--maps":
        conf.setInt(WorkJob.MAPS, Integer.parseInt(value));
        break;
      case "--map-seconds":
        conf.setDouble(WorkJob.MAP_SECONDS, Double.parseDouble(value));
        break;
      case "--reduce-seconds":
        conf.setDouble(WorkJob.REDUCE_SECONDS, Double.parseDouble(value));
        break;
      case "--keys":
        conf.setInt(WorkJob.KEYS, Integer.parseInt(value));
        break;
      case "--skew":
        conf.setDouble(WorkJob.SKEW, Double.parseDouble(value));
        break;
      case "--reduces":
        job.setNumReduceTasks(Integer.parseInt(value));
        break;
      case "--input":
        FileInputFormat.addInputPath(job, new Path(value));
        break;
      case "--fail-if":
        Path flag = new Path(value);
        if (flag.getFileSystem(conf).exists(flag)) WorkJob.makeFail(job);
        break;
      default:
        throw new IllegalArgumentException("unknown option " + option);
    }
  }
}
