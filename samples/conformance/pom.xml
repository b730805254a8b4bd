<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.whydns</groupId>
    <artifactId>whydns-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>whydns-conformance</artifactId>
  <description>Compares what whydns predicts with what the real programs do.</description>

  <dependencies>
    <dependency>
      <groupId>dev.whydns</groupId>
      <artifactId>whydns-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.whydns</groupId>
      <artifactId>whydns-rules</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.whydns</groupId>
      <artifactId>whydns-loader</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-resolver-dns</artifactId>
      <version>4.1.130.Final</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
