//! Passes over types and attributes. Nothing in them ever runs.

use super::Reader;

impl Reader<'_> {
    pub(super) fn attributes(&mut self) {
        while self.skip("@") {
            self.group();
        }
    }

    pub(super) fn annotation(&mut self) {
        if self.skip(":") {
            self.skip_type();
        }
    }

    /// What follows the word `type`.
    pub(super) fn type_statement(&mut self) {
        if self.skip("function") {
            self.take();
            self.function_body();
        } else {
            self.take();
            self.type_parameters();
            self.expect("=");
            self.skip_type();
        }
    }

    pub(super) fn skip_type(&mut self) {
        let mut wants_more = true;
        while ["|", "&", "->"].iter().any(|sign| self.skip(sign)) || std::mem::take(&mut wants_more) {
            wants_more = self.skip("...");
            if !wants_more {
                self.simple_type();
            }
            while self.skip("?") {}
        }
    }

    fn simple_type(&mut self) {
        if self.token.text == "typeof" && self.ahead.text == "(" {
            self.take();
            self.group();
        } else if self.token.is_word() && !matches!(self.token.text, "nil" | "true" | "false") {
            self.take();
            if self.skip(".") {
                self.take();
            }
            if !self.skip("...") {
                self.type_parameters();
            }
        } else {
            self.type_parameters();
            self.group();
        }
    }

    /// All between `<` and its `>`, if that comes next.
    pub(super) fn type_parameters(&mut self) {
        let mut depth = usize::from(self.skip("<"));
        while depth > 0 && !self.token.text.is_empty() {
            depth = depth + usize::from(self.token.text == "<") - usize::from(self.token.text == ">");
            self.group();
        }
    }

    /// One token; or, from a bracket, all up to its partner.
    fn group(&mut self) {
        let mut depth = 0;
        loop {
            match self.take().text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                "" => return,
                _ => {}
            }
            if depth <= 0 {
                return;
            }
        }
    }
}
