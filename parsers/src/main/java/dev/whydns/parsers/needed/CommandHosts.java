package dev.whydns.parsers.needed;

import dev.whydns.source.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the hosts in a command line or a shell script. */
final class CommandHosts {
  private static final Pattern TOKEN =
      Pattern.compile(
          "#[^\\n"
              + "]*+|\\\\\\r"
              + "?\\n"
              + "|(?<end>[;|&()`\\n"
              + "])|(?<word>(?:\"[^\"]{0,2000}+\"|'[^']{0,2000}+'|\\$\\(\\w++\\)|[^\\s;|&()`\"'])++)");
  private static final Pattern BEFORE_PROGRAM =
      Pattern.compile("until|while|if|elif|then|else|do|!|\\{|exec|export|env|timeout|\\d++s?");
  private static final Pattern ASSIGNMENT = Pattern.compile("([\\w.-]++)=");
  private static final Pattern SCRIPT_FLAG = Pattern.compile("-[a-z]{0,4}c[a-z]{0,3}");

  /** These print names, or write them into files, objects and certificates. */
  private static final Pattern NO_CLIENT =
      Pattern.compile("echo|printf|sed|grep|awk|jq|yq|kubectl|helm|keytool|.*(?:cert|ssl|tls).*");

  private static final Pattern TAKES_HOST = Pattern.compile("nc|ncat|nslookup|ping|telnet|getent");
  private static final Pattern TAKES_HOST_AND_PORT =
      Pattern.compile("curl|wget|grpcurl|wait-for.*");
  private static final Pattern DATABASE_CLIENT =
      Pattern.compile("psql|pg_\\w++|mysql\\w*+|mariadb.*|redis-cli|valkey-cli");

  /** A number after a colon may be a tag or a group, but not if a path follows. */
  private static final Pattern WITH_PATH = Pattern.compile("[\\w.-]++:\\d++/");

  /** What follows these flags of curl is sent, and is not connected to. */
  private static final Pattern SENT = Pattern.compile("-[HduUeAF]|--(?:data.*|referer|resolve)");

  private final HostCollector hosts;

  CommandHosts(HostCollector hosts) {
    this.hosts = hosts;
  }

  /** Reads the arguments of a program, which may be a shell with its script. */
  void addArguments(String program, List<Word> arguments) {
    if (NO_CLIENT.matcher(program).matches()) {
      return;
    }
    boolean wantsHost = TAKES_HOST.matcher(program).matches();
    String before = "";
    for (Word argument : arguments) {
      String text = argument.text();
      Matcher assignment = ASSIGNMENT.matcher(text);
      if (SCRIPT_FLAG.matcher(before).matches() && text.contains(" ")) {
        addScript(argument);
      } else if (SENT.matcher(before).matches() && program.equals("curl")) {
        wantsHost = false;
      } else if (assignment.lookingAt()) {
        addAssignment(argument, assignment);
      } else if (before.equals("-h") && DATABASE_CLIENT.matcher(program).matches()) {
        hosts.addSetting(SettingName.HOST, argument);
      } else if (!text.startsWith("-") && isLongFlag(before) && !wantsHost) {
        hosts.addSetting(new SettingName(before), argument);
      } else if (!text.matches("a?hosts")) {
        wantsHost &=
            !hosts.add(
                argument,
                wantsHost,
                TAKES_HOST_AND_PORT.matcher(program).matches()
                    || WITH_PATH.matcher(text).lookingAt());
      }
      before = text;
    }
  }

  private static boolean isLongFlag(String word) {
    return word.startsWith("-") && word.length() > "-abc".length() && !word.contains("=");
  }

  /** Reads a program and its arguments. */
  void addCommand(List<Word> words) {
    for (int at = 0; at < words.size(); at++) {
      String text = words.get(at).text();
      Matcher assignment = ASSIGNMENT.matcher(text);
      if (assignment.lookingAt()) {
        addAssignment(words.get(at), assignment);
      } else if (!BEFORE_PROGRAM.matcher(text).matches()) {
        addArguments(
            text.substring(text.lastIndexOf('/') + 1), words.subList(at + 1, words.size()));
        return;
      }
    }
  }

  void addScript(Word script) {
    List<Word> command = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(script.text()); token.find(); ) {
      if (token.group("word") != null) {
        command.add(unquoted(script.part(token.start(), token.end())));
      } else if (token.group("end") != null) {
        addCommand(command);
        command.clear();
      }
    }
    addCommand(command);
  }

  private void addAssignment(Word word, Matcher assignment) {
    hosts.addSetting(
        new SettingName(assignment.group(1)), word.part(assignment.end(), word.text().length()));
  }

  private static Word unquoted(Word word) {
    boolean quoted = word.text().matches("\"[^\"]*+\"|'[^']*+'");
    return quoted ? word.part(1, word.text().length() - 1) : word;
  }
}
