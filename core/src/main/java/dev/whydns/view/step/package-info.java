/** The main decisions of a trace, as types that a rule can look for. */
package dev.whydns.view.step;
