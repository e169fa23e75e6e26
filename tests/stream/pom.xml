<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- Only names the jars of the broker that the tests run. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>talktree</groupId>
  <artifactId>test-broker</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>4.4.0</version>
    </dependency>
  </dependencies>
</project>
