<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.whydns</groupId>
    <artifactId>whydns-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>whydns-rules</artifactId>
  <name>whydns rules</name>
  <description>The lookup simulation, the rules and the WhyDns entry point.</description>

  <dependencies>
    <dependency>
      <groupId>dev.whydns</groupId>
      <artifactId>whydns-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.whydns</groupId>
      <artifactId>whydns-parsers</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.re2j</groupId>
      <artifactId>re2j</artifactId>
    </dependency>
    <!-- For dev.whydns.assertions. Only a user who has AssertJ already can call them. -->
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <optional>true</optional>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.4.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Mutation tests. docs/own-tests.md has the command. -->
    <profile>
      <id>mutation</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <configuration>
              <!-- A rule is a lambda in a static field, so PIT's filter for static initialisers would hide its logic. -->
              <features>-FSTATI</features>
              <excludedMethods>&lt;clinit&gt;</excludedMethods>
              <targetTests>dev.whydns.*Test</targetTests>
              <excludedTestClasses>*ArchitectureTest,*LargeClusterTest,*ManyThreadsTest</excludedTestClasses>
              <jvmArgs>-XX:+UseSerialGC,-XX:TieredStopAtLevel=1,-Xmx1g,-Djqwik.database=</jvmArgs>
              <outputFormats>HTML,CSV</outputFormats>
              <mutationThreshold>85</mutationThreshold>
            </configuration>
            <executions>
              <execution>
                <phase>test-compile</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
