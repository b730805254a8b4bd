package dev.whydns.behaviour;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A case that states something false must fail. */
class ClaimTest {
  private static final List<Claim> GIVEN =
      List.of(new Claim("first").with("fact", "ndots=15"), new Claim("second"));

  private static void verify(String stated) {
    Claim.verify(Claim.statedIn(stated.lines().toList()), GIVEN, "a case");
  }

  @Test
  void trueStatementsPass() {
    verify("= first\n    fact ndots=15\n    no assumes\n= second");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "= first",
        "= second\n= first",
        "= first\n    fact ndots=1\n= second",
        "= first\n    no fact\n= second",
        "= first\n    no facts\n= second",
        "= first\n= second\n    fact ndots=15"
      })
  void falseOrIncompleteStatementsFail(String stated) {
    assertThatThrownBy(() -> verify(stated)).isInstanceOf(AssertionError.class);
  }
}
