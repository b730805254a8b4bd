<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.whydns</groupId>
    <artifactId>whydns-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>whydns-parsers</artifactId>
  <name>whydns parsers</name>
  <description>One parser for each format, and the assembler that makes a snapshot of them.</description>

  <dependencies>
    <dependency>
      <groupId>dev.whydns</groupId>
      <artifactId>whydns-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.re2j</groupId>
      <artifactId>re2j</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
      <version>2.10</version>
    </dependency>
    <dependency>
      <groupId>dnsjava</groupId>
      <artifactId>dnsjava</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The jar of the last build is shaded already. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <!--
        The jar holds a private copy of dnsjava. As a dependency it would make SLF4J complain of a missing binding, and
        it would register a resolver with the JDK that breaks every lookup of a program that is shaded into one jar.
      -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>dnsjava:dnsjava</include>
                  <include>org.slf4j:*</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>org.xbill</pattern>
                  <shadedPattern>dev.whydns.parsers.shaded.xbill</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.slf4j</pattern>
                  <shadedPattern>dev.whydns.parsers.shaded.slf4j</shadedPattern>
                </relocation>
                <relocation>
                  <rawString>true</rawString>
                  <pattern>^META-INF/LICENSE$</pattern>
                  <shadedPattern>META-INF/dnsjava/LICENSE</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>dnsjava:dnsjava</artifact>
                  <includes>
                    <include>org/xbill/DNS/*</include>
                    <include>org/xbill/DNS/utils/*</include>
                    <include>META-INF/LICENSE</include>
                    <include>META-INF/maven/**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>module-info.class</resource>
                  <file>${project.build.outputDirectory}/module-info.class</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
