//! What stands between the parentheses of `instances(...)`.

use proc_macro2::{Span, TokenStream};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Ident, Lit, LitStr, Meta, Token, Type, bracketed, parenthesized, token};

use super::spelling;

const EXAMPLE: &str = "`instances(T = [f32, f16], N = [1, 4])`";

/// Every row of a list goes with every row of the others.
pub struct Table {
    /// The word `instances`, and the closing parenthesis.
    pub span: Span,
    pub end: Span,
    pub lists: Vec<List>,
}

/// `T = [f32, f16]`, or `(T, N) = [(f32, 4), (f16, 8)]`.
pub struct List {
    pub parameters: Vec<Ident>,
    /// Each has a value for each parameter.
    pub rows: Vec<Vec<Value>>,
}

/// The argument for one generic parameter.
#[derive(Clone)]
pub struct Value {
    pub rust: Rust,
    /// What follows `as`.
    cxx: Option<String>,
}

#[derive(Clone)]
pub enum Rust {
    Type(Box<Type>),
    Const(Lit),
}

impl Table {
    pub fn parse(entry: &Meta) -> syn::Result<Self> {
        let Meta::List(list) = entry else {
            return Err(Error::new_spanned(entry, format!("expected lists, as in {EXAMPLE}")));
        };
        let lists = list.parse_args_with(Punctuated::<List, Token![,]>::parse_terminated)?;
        Ok(Self {
            span: list.path.span(),
            end: list.delimiter.span().close(),
            lists: lists.into_iter().collect(),
        })
    }
}

impl Parse for List {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let expected = |error: Error| {
            Error::new(error.span(), format!("expected a parameter and its list, as in {EXAMPLE}"))
        };
        let is_tuple = input.peek(token::Paren);
        let (parameters, list) = (|| {
            let list;
            let parameters = tuple(input, is_tuple, Ident::parse)?;
            input.parse::<Token![=]>()?;
            bracketed!(list in input);
            Ok((parameters, list))
        })()
        .map_err(expected)?;
        let Some(first) = parameters.first() else {
            return Err(expected(list.error("")));
        };

        let mut rows: Vec<Vec<Value>> = Vec::new();
        while !list.is_empty() {
            let span = list.span();
            let names = || format!("`({})`", join(&parameters));
            let uneven = || Error::new(span, format!("expected a value for each of {}", names()));
            if is_tuple && !list.peek(token::Paren) {
                return Err(uneven());
            }
            let row = tuple(&list, is_tuple, Value::parse)?;
            if row.len() != parameters.len() {
                return Err(uneven());
            }
            if rows.iter().any(|earlier| join(earlier) == join(&row)) {
                return Err(Error::new(span, format!("`{}` is listed twice", join(&row))));
            }
            if let Some(earlier) = rows.iter().find(|earlier| look_alike(earlier, &row)) {
                let (earlier, row) = (join(earlier), join(&row));
                let message = format!(
                    "`{earlier}` and `{row}` have one spelling in C++; remove one, or give its own \
                     with `as \"...\"`"
                );
                return Err(Error::new(span, message));
            }
            rows.push(row);
            if !list.is_empty() {
                list.parse::<Token![,]>()?;
            }
        }
        if rows.is_empty() {
            let message =
                format!("the list of `{}` is empty, so there is no instance", join(&parameters));
            return Err(Error::new(first.span(), message));
        }
        Ok(Self { parameters, rows })
    }
}

/// Whether two rows would be one kernel although nobody said so, as `add::Op` and `mul::Op` would.
fn look_alike(a: &[Value], b: &[Value]) -> bool {
    a.iter().zip(b).all(|(a, b)| {
        let is_unspoken = a.cxx.is_none() && b.cxx.is_none();
        is_unspoken && a.cxx().is_ok_and(|a| b.cxx().is_ok_and(|b| a == b))
    })
}

/// Several items in parentheses, or else one.
fn tuple<T>(
    input: ParseStream,
    is_tuple: bool,
    item: fn(ParseStream) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    if !is_tuple {
        return Ok(vec![item(input)?]);
    }
    let items;
    parenthesized!(items in input);
    Ok(items.parse_terminated(item, Token![,])?.into_iter().collect())
}

impl Parse for Value {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let expected = |span| {
            let message = "expected a type or a literal, and perhaps `as \"its spelling in C++\"`";
            Error::new(span, message)
        };
        let parse = || -> syn::Result<Self> {
            let rust = match input.peek(Lit) {
                true => Rust::Const(input.parse()?),
                false => Rust::Type(input.parse()?),
            };
            let cxx = match input.parse::<Option<Token![as]>>()? {
                Some(_) => Some(input.parse::<LitStr>()?.value()),
                None => None,
            };
            Ok(Self { rust, cxx })
        };
        let value = parse().map_err(|error| expected(error.span()))?;
        match input.is_empty() || input.peek(Token![,]) {
            true => Ok(value),
            false => Err(expected(input.span())),
        }
    }
}

impl Value {
    /// Its spelling in C++.
    pub fn cxx(&self) -> syn::Result<String> {
        let usual = || match &self.rust {
            Rust::Type(ty) => spelling::of_type(ty),
            Rust::Const(literal) => spelling::of_literal(literal),
        };
        self.cxx.clone().or_else(usual).ok_or_else(|| {
            let message = format!("say what `{self}` is in C++: write `{self} as \"...\"`");
            Error::new_spanned(self, message)
        })
    }
}

impl quote::ToTokens for Value {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        match &self.rust {
            Rust::Type(ty) => ty.to_tokens(tokens),
            Rust::Const(literal) => literal.to_tokens(tokens),
        }
    }
}

/// As rustfmt would write it, and a number in decimal.
impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Rust::Const(Lit::Int(number)) = &self.rust {
            return f.write_str(number.base10_digits());
        }
        let mut text = quote::ToTokens::to_token_stream(self).to_string();
        let tight = [(" ::", "::"), (":: ", "::"), (" <", "<"), ("< ", "<"), (" >", ">")];
        for (loose, tight) in tight.into_iter().chain([(" ,", ","), (" ;", ";")]) {
            text = text.replace(loose, tight);
        }
        f.write_str(&text)
    }
}

/// As it is written, less what follows each `as`.
impl std::fmt::Display for List {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let group = |text| if self.parameters.len() == 1 { text } else { format!("({text})") };
        let rows: Vec<_> = self.rows.iter().map(|row| group(join(row))).collect();
        write!(f, "{} = [{}]", group(join(&self.parameters)), join(&rows))
    }
}

pub fn join(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}
