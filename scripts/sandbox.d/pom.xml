<?xml version="1.0" encoding="UTF-8"?>
<!-- Only a shopping list: hadoop-minicluster depends on every daemon, unshaded. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>warpbeam</groupId>
  <artifactId>sandbox</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-minicluster</artifactId>
      <version>${hadoop.version}</version>
    </dependency>
  </dependencies>
</project>
