//! What goes when a token is struck: a statement, a body, a parameter or a whole declaration.

use std::hash::{BuildHasher, BuildHasherDefault};

use rustc_hash::FxHasher;

use super::{Blow, Isolation, Poison, reach};
use crate::frontend::lexer::Kind;
use crate::frontend::repairs::outline::{Declaration, What, is_among, is_keyword};
use crate::frontend::repairs::text::Edits;

/// After so many rounds, a host function loses its whole body.
const MOST_ROUNDS: usize = 6;

impl<'t, 'a> Isolation<'t, 'a> {
    pub(super) fn strike(&mut self, edits: &mut Edits, blow: Blow) {
        let (text, at) = (self.text, blow.at);
        if self.is_probe(at) {
            return self.fatal.push(self.error(blow));
        }
        if let Some(name) = self.launchers.kept(edits, at) {
            return edits.remove(name);
        }
        let Some(index) = self.outline.around(at) else {
            return match text[at].kind {
                Kind::Directive => edits.remove(at..at + 1),
                _ => self.fatal.push(self.error(blow)),
            };
        };
        let declaration = &self.outline.0[index];
        if edits.is_removed(at) && !blow.is_repeat {
            // A kernel is refused with every error of its own.
            let (error, own) = self.causes[blow.cause].clone();
            if let Some(marker) = self.state(index).marker.filter(|_| own == Some(at)) {
                self.markers[marker].push(error);
            }
        } else if self.state(index).is_dropped || !declaration.is_in_body(at) {
            self.strike_head(edits, index, blow);
        } else {
            self.strike_body(edits, index, blow);
        }
    }

    fn marker(&mut self, index: usize, blow: Blow) -> usize {
        let marker = self.state(index).marker.unwrap_or_else(|| self.new_marker(blow));
        *self.state(index).marker.insert(marker)
    }

    fn strike_body(&mut self, edits: &mut Edits, index: usize, blow: Blow) {
        let (text, function) = (self.text, &self.outline.0[index]);
        let Some(open) = function.body else {
            return self.drop(edits, index, blow);
        };
        let is_host = function.is_host(text);
        if function.is_deduced(text) {
            // Its type is lost with its body.
            match function.name.filter(|_| is_host) {
                Some(name) => self.poison(text.at(name), blow.cause, Poison::Host, 0),
                None => return self.drop(edits, index, blow),
            }
        }
        let (marker, state) = (self.marker(index, blow), *self.state(index));
        if let Some(colon) = function.initialisers.filter(|_| blow.at < open) {
            edits.remove(colon..open);
        } else if state.is_stub {
            return self.strike_head(edits, index, blow);
        } else if is_host
            && state.rounds <= MOST_ROUNDS
            && self.launchers.has(function)
            && self.strike_statement(edits, open, marker, blow)
        {
            return;
        }
        self.state(index).is_stub = true;
        edits.replace(open + 1..text.after(open), &(reach::call(marker) + " }"));
        for handler in text.outermost(text.after(open)..function.span.end) {
            match text.at(handler) {
                "(" => edits.replace(handler..text.after(handler), "(...) {}"),
                "catch" if handler == text.after(open) => {}
                _ => edits.remove(handler..text.after(handler)),
            }
            if text.at(handler) == "(" {
                return edits.remove(text.after(handler)..function.span.end);
            }
        }
    }

    fn strike_head(&mut self, edits: &mut Edits, index: usize, blow: Blow) {
        let (text, function) = (self.text, &self.outline.0[index]);
        let (Some(name), Some(params), What::Function) =
            (function.name, function.params, function.what)
        else {
            return self.drop(edits, index, blow);
        };
        let state = *self.state(index);
        let is_structor = self.is_structor(function);
        // An error at a constructor's name is about the members that it constructs by itself.
        if let Some(open) = function.body.filter(|_| is_structor && !state.is_undefined)
            && (state.is_stub || self.causes[blow.cause].1 == Some(blow.at))
            && (name - 1..=name).contains(&blow.at)
            && function.parent.is_some()
        {
            self.state(index).is_undefined = true;
            return edits.replace(function.initialisers.unwrap_or(open)..function.span.end, ";");
        }
        let is_worth_keeping = self.launchers.has(function)
            || self.launchers.is_named(text.at(name))
            || is_structor
            || self.shapes_class(function);
        if !function.is_host(text) || !is_worth_keeping || state.is_dropped || blow.is_repeat {
            return self.drop(edits, index, blow);
        }
        let items = text.items(params + 1..text.partner(params));
        if let Some(item) = items.into_iter().find(|item| item.contains(&blow.at)) {
            let equals = text.outermost(item.clone()).find(|&at| text.at(at) == "=");
            let last = equals.unwrap_or(item.end) - 1;
            let is_named = text.is_name(last)
                && (item.start..last).any(|at| text.at(at) != "const")
                && text.before(last) != "::";
            let spelling = text.spell(item.start..last + usize::from(!is_named));
            let number = BuildHasherDefault::<FxHasher>::default().hash_one(spelling);
            let default = if equals.is_some() { " = {}" } else { "" };
            edits.replace(item, &format!("::__gk::unknown<{number}ull>{default}"));
            if is_named {
                self.strike_uses(last, text.after(params)..function.span.end, blow.cause);
            }
        } else if blow.at < name && !function.is_qualified(text) && !self.shapes_class(function) {
            let kept = text.has(function.lead(), &["static"]);
            edits.replace(function.lead(), if kept { "static void" } else { "void" });
        } else {
            return self.drop(edits, index, blow);
        }
        if !is_structor {
            self.poison(text.at(name), blow.cause, Poison::Host, 0);
        }
    }

    fn is_structor(&self, function: &Declaration) -> bool {
        let (text, Some(name)) = (self.text, function.name) else {
            return false;
        };
        let class = function.parent.and_then(|parent| self.outline.0[parent].name);
        let class = class.or(function.is_qualified(text).then(|| name.saturating_sub(2)));
        text.before(name) == "~" || class.is_some_and(|class| text.at(class) == text.at(name))
    }

    /// Whether a class would be laid out, copied or converted otherwise without this function.
    fn shapes_class(&self, function: &Declaration) -> bool {
        let (text, name) = (self.text, function.name.unwrap_or_default());
        let is_special = text.at(name) == "operator"
            && (text.at(name + 1) == "=" && text.at(name + 2) == "(" || text.is_name(name + 1));
        let head = function.specifiers..function.body.unwrap_or(function.span.end);
        function.parent.is_some()
            && (is_special
                || self.is_structor(function)
                || text.has(head, &["virtual", "override"]))
    }

    /// Takes out a declaration, or its class if that would change without it.
    fn drop(&mut self, edits: &mut Edits, index: usize, blow: Blow) {
        let (text, declaration) = (self.text, &self.outline.0[index]);
        if declaration.what == What::Unclear && declaration.parent.is_none() {
            return self.fatal.push(self.error(blow));
        }
        if let Some(parent) = declaration.parent.filter(|_| !self.is_separable(declaration)) {
            return self.drop(edits, parent, blow);
        }
        let is_again = std::mem::replace(&mut self.state(index).is_dropped, true);
        let names: Vec<_> = declaration.names.iter().map(|&at| text.at(at)).collect();
        let is_member = declaration.parent.is_some();
        let strong = if is_member { Poison::Member } else { Poison::Name };
        let is_special = declaration.is_specialisation(text);
        let mut stand_in = String::new();
        let poison = match declaration.what {
            _ if declaration.has_global && declaration.what != What::Variable => {
                stand_in = self.drop_kernel(index, blow);
                match declaration.what {
                    What::Instance => None,
                    _ if is_special && !self.has_own_class(declaration, blow) => Some(strong),
                    _ => Some(Poison::Host),
                }
            }
            What::Instance | What::Nameless => None,
            // Its earlier declaration stays, and what uses that is refused for lack of a definition.
            What::Function | What::Variable if declaration.is_qualified(text) && !is_special => {
                None
            }
            What::Function if declaration.is_host(text) => {
                self.poison_macro_arguments(declaration, blow);
                Some(Poison::Host)
            }
            What::Function | What::Class if self.has_own_class(declaration, blow) => None,
            What::Variable if !is_again && !declaration.is_template => {
                let storage = if is_member { "static" } else { "extern" };
                let each = names
                    .iter()
                    .map(|name| format!("{storage} ::__gk::missing<{}> {name};", blow.cause));
                stand_in = each.collect();
                Some(Poison::Host)
            }
            _ => Some(strong),
        };
        if declaration.what == What::Class && poison.is_some() && !is_special && !is_member {
            self.classes.extend(declaration.name.map(|name| text.at(name)));
        }
        if let Some(poison) = poison {
            names.iter().for_each(|name| self.poison(name, blow.cause, poison, 0));
            if poison > Poison::Host && declaration.name.is_some_and(|it| text.at(it) == "operator")
            {
                self.poison_operator(declaration, blow);
            }
        }
        edits.replace(declaration.span.clone(), &stand_in);
        if declaration.parent.is_none() && !declaration.has_global && !is_again {
            self.keep_instances(edits, declaration.span.clone(), blow, true);
        }
    }

    /// Whether the rest of its class means the same without this member, if nothing names it.
    fn is_separable(&self, member: &Declaration) -> bool {
        let text = self.text;
        // A library's template may ask whether a class has a member.
        let is_private_name = member.name.is_some_and(|it| text.at(it) != "operator")
            && !member.names.iter().any(|&at| text.system_mentions(text.at(at)));
        let ends_at_body = member.body.is_none_or(|open| text.after(open) + 1 == member.span.end);
        match member.what {
            What::Function if self.shapes_class(member) => false,
            What::Function => member.is_host(text) || is_private_name,
            What::Variable => text.has(member.lead(), &["static"]),
            What::Alias => {
                is_private_name && text.before(member.span.end - 1) != "}" && {
                    !text.has(member.specifiers..member.span.end, &["{"])
                }
            }
            What::Class => is_private_name && ends_at_body && member.names.len() == 1,
            What::Instance | What::Nameless | What::Unclear => false,
        }
    }

    /// Returns what refuses it by name.
    fn drop_kernel(&mut self, index: usize, blow: Blow) -> String {
        let (text, kernel) = (self.text, &self.outline.0[index]);
        let is_defined = kernel.body.is_some() || kernel.what == What::Instance;
        let Some(name) = kernel.name.filter(|_| is_defined && kernel.parent.is_none()) else {
            return String::new();
        };
        let mut spelling = text.spell(name..text.after_name(name));
        if !spelling.contains('<') && (kernel.is_template || kernel.what == What::Instance) {
            spelling += "<...>";
        }
        if kernel.what != What::Instance && !kernel.is_specialisation(text) {
            let probes = text.mentions(text.at(name)).iter().filter(|&&at| self.is_probe(at));
            let blows: Vec<_> = probes.map(|&at| Blow { at, is_repeat: false, ..blow }).collect();
            self.pending.extend(blows);
        }
        let marker = self.marker(index, blow);
        self.lost_kernel(&spelling, marker)
    }

    /// Whether it is an overload or a specialisation for a class of which no value can exist, so
    /// that nothing that remains could have chosen it. Any other unknown type may be an alias.
    fn has_own_class(&self, declaration: &Declaration, blow: Blow) -> bool {
        let (text, Some(name)) = (self.text, declaration.name) else {
            return false;
        };
        let end = declaration.params.map_or(text.after_name(name), |open| text.partner(open));
        let arguments = text.items(name + 2..text.after_name(name) - 1);
        let params = declaration.params.map(|open| text.items(open + 1..end));
        arguments.into_iter().chain(params.into_iter().flatten()).any(|item| {
            let at = item.start + usize::from(text.at(item.start) == "const");
            let is_own = self.classes.contains(text.at(at)) && text.at(at + 1) != "::";
            let is_foreign = item.contains(&blow.at) && self.is_library_class(at);
            (is_own || is_foreign) && !text.has(item, &["=", "."])
        })
    }

    /// Nothing names an operator where it is used. So the classes that it takes go, and the other
    /// operators of its kind, which might be chosen in its place.
    fn poison_operator(&mut self, operator: &Declaration, blow: Blow) {
        let text = self.text;
        let sign = |it: &Declaration| Some(text.spell(it.name?..it.params?));
        let params = operator.params.map_or(0..0, |open| open..text.partner(open));
        for other in self.outline.0.iter().filter(|it| text.is_users(it.span.start)) {
            let Some(name) = other.name.filter(|_| other.span != operator.span) else {
                continue;
            };
            let is_taken =
                other.what == What::Class && params.clone().any(|at| text.at(at) == text.at(name));
            let is_rival = text.at(name) == "operator"
                && !other.is_host(text)
                && sign(other) == sign(operator);
            if is_taken || is_rival {
                let at = other.body.filter(|_| is_rival).unwrap_or(name);
                self.pending.push_back(Blow { at, cause: blow.cause, is_repeat: false });
            }
        }
    }

    /// `MACRO(Traits, float);`, where nothing defines the macro, may have specialised `Traits`.
    fn poison_macro_arguments(&mut self, call: &Declaration, blow: Blow) {
        let text = self.text;
        let Some(open) = call.params.filter(|_| call.lead().is_empty() && call.body.is_none())
        else {
            return;
        };
        for at in
            (open..text.partner(open)).filter(|&at| text.is_name(at) && !is_keyword(text.at(at)))
        {
            let declares = |&it: &usize| {
                let own = self.outline.at(it).filter(|own| own.name == Some(it));
                text.is_users(it) && own.is_some_and(|own| own.is_template && own.parent.is_none())
            };
            if text.mentions(text.at(at)).iter().any(declares) && !is_among(text.before(at), "::") {
                self.poison(text.at(at), blow.cause, Poison::Name, at);
            }
        }
    }
}
