/** What the text around a failure gives away: its platform, its circumstances and nearby names. */
package dev.whydns.clue;
