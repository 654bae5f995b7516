package warpbeam.drivers;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.apache.hadoop.conf.Configuration;

/** A main without ToolRunner: an added -D would become its OUTPUT. Prints each argument as a line of base64. */
public final class Plain {
  public static void main(String[] args) throws Exception {
    for (String argument : args) {
      System.out.println(Base64.getEncoder().encodeToString(argument.getBytes(StandardCharsets.UTF_8)));
    }
    System.exit(WorkJob.run(WorkJob.create(new Configuration(), "plain"), args[0]) ? 0 : 1);
  }
}
