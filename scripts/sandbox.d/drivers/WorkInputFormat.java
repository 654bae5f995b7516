package warpbeam.drivers;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;

/** Makes the asked number of maps and deals the input files among them. Records are ticks, which drive progress. */
public final class WorkInputFormat extends FileInputFormat<IntWritable, NullWritable> {
  static final int TICKS = 100;

  @Override
  public List<InputSplit> getSplits(JobContext job) throws IOException {
    List<FileStatus> files = getInputPaths(job).length == 0 ? new ArrayList<>() : listStatus(job);
    files.removeIf(FileStatus::isDirectory);
    int maps = WorkJob.maps(job.getConfiguration());
    List<InputSplit> splits = new ArrayList<>();
    for (int map = 0; map < maps; map++) {
      List<String> share = new ArrayList<>();
      for (int file = map; file < files.size(); file += maps) share.add(files.get(file).getPath().toString());
      Share split = new Share();
      split.files = share.toArray(new String[0]);
      splits.add(split);
    }
    return splits;
  }

  @Override
  public RecordReader<IntWritable, NullWritable> createRecordReader(InputSplit split, TaskAttemptContext task) {
    return new Ticks();
  }

  public static final class Share extends InputSplit implements Writable {
    String[] files;

    @Override
    public long getLength() {
      return 0;
    }

    @Override
    public String[] getLocations() {
      return new String[0];
    }

    @Override
    public void write(DataOutput out) throws IOException {
      WritableUtils.writeStringArray(out, files);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      files = WritableUtils.readStringArray(in);
    }
  }

  private static final class Ticks extends RecordReader<IntWritable, NullWritable> {
    private int tick;

    @Override
    public void initialize(InputSplit split, TaskAttemptContext task) {}

    @Override
    public boolean nextKeyValue() {
      return tick++ < TICKS;
    }

    @Override
    public IntWritable getCurrentKey() {
      return new IntWritable(tick);
    }

    @Override
    public NullWritable getCurrentValue() {
      return NullWritable.get();
    }

    @Override
    public float getProgress() {
      return Math.min(1f, (float) tick / TICKS);
    }

    @Override
    public void close() {}
  }
}
