<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- Builds this sample inside whydns, with its formatter and linter. A copy needs pom.xml alone. -->
  <parent>
    <groupId>dev.whydns</groupId>
    <artifactId>whydns-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>whydns-junit-lint</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.whydns</groupId>
      <artifactId>whydns-junit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
