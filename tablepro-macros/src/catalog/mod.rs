//! `catalog!()`: defines `Catalog`, and one constant for each released item that fails to compile if it is broken.

mod options;
mod package;

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Path;
use syn::spanned::Spanned;
use tablepro_contract::{Lock, Released, Tombstone, Version};

use crate::errors::Errors;
use crate::runtime::{self, key, option, scoped};
use options::{Options, Waiver};
use package::LockFile;

pub fn expand(tokens: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let options = Options::parse(tokens, &mut errors);
    let (version_text, version) = package::version(options.version.as_ref(), &mut errors);
    let file = package::lock(options.lock.as_ref(), &mut errors);
    if let Some(file) = &file {
        refuse_spent_waivers(&options.waivers, &file.lock, version, &mut errors);
    }
    let (manifest, checks) = match (errors.into_expression(), file) {
        (None, Some(file)) => (manifest(&options, &file, &version_text), checks(&options, &file.lock, version)),
        (errors, _) => (errors.unwrap_or_default(), TokenStream::new()),
    };
    let includes = options.includes.iter().enumerate().map(|(index, other)| include(index, other));
    let implementation = scoped(quote! {
        impl __tp::Catalog for Catalog {
            const MANIFEST: &'static __tp::Manifest = #manifest;
        }
        #(#includes)*
        #checks
    });
    let (support, paths) = (runtime::support(), &options.includes);
    // The macro below expands in other modules, where the paths as written may mean nothing.
    let others: Vec<_> = (0..paths.len()).map(|index| format_ident!("__TableproIncluded{index}")).collect();
    let server =
        options.examples.as_ref().map_or(quote!(|| #support::Server::new(Catalog)), |function| quote!(#function));
    quote! {
        /// Every tool, resource, prompt and URL action of this crate.
        #[derive(Clone, Copy, Debug)]
        pub struct Catalog;

        #(type #others = #paths;)*

        macro_rules! write_catalog_macro_at_the_crate_root {
            ($key:literal, $($items:tt)*) => {
                $($items)*
                #(const _: () = {
                    use #support::Absent as _;
                    #support::require_unclaimed(<#support::Probe<$crate::#others, $key>>::FOUND);
                };)*
            };
        }
        #[allow(unused_imports, clippy::single_component_path_imports)]
        pub(crate) use write_catalog_macro_at_the_crate_root;

        #implementation

        #[cfg(test)]
        #[test]
        fn tablepro_contract_holds() {
            #support::assert_contract_holds(Catalog);
        }

        #[cfg(test)]
        #[test]
        fn tablepro_examples_hold() {
            #support::assert_examples_hold(Catalog, #server);
        }
    }
}

fn refuse_spent_waivers(waivers: &[Waiver], lock: &Lock, version: Version, errors: &mut Errors) {
    let Some(released) = lock.released().filter(|released| version > *released) else { return };
    for Waiver { path, .. } in waivers.iter().filter(|waiver| lock.spent_waivers.contains(&waiver.path.value())) {
        errors.add(path, format!("this waiver was spent in {released}, and admits nothing more"), "remove it");
    }
}

fn manifest(options: &Options, file: &LockFile, version: &str) -> TokenStream {
    let (LockFile { absolute, relative, .. }, includes) = (file, &options.includes);
    let version_is_stated = options.version.is_some();
    let removed = Literal::byte_string(&Tombstone::encode_all(&file.lock.removed));
    quote! {
        &__tp::Manifest {
            catalog: ::core::any::TypeId::of::<Catalog>(),
            package: ::core::env!("CARGO_PKG_NAME"),
            version: #version,
            version_is_stated: #version_is_stated,
            lock_path: #relative,
            lock: ::core::include_bytes!(#absolute),
            released: __tp::EncodedLock { items: __TABLEPRO_RELEASED, removed: #removed },
            includes: &[#(<#includes as __tp::Catalog>::MANIFEST),*],
            standing: __TABLEPRO_STANDING,
        }
    }
}

fn checks(options: &Options, lock: &Lock, version: Version) -> TokenStream {
    let (current, released) = (runtime::version(version), option(lock.released().map(runtime::version)));
    let features_off = package::features_off(lock);
    let waivers =
        options.waivers.iter().map(|Waiver { path, reason }| quote!(__tp::Waiver { path: #path, reason: #reason }));
    let items = lock.items.iter().map(|released| Literal::byte_string(&released.item.item().encode()));
    let checks = lock.items.iter().enumerate().map(|(index, released)| check(index, released, &options.includes));
    let whole = (!options.includes.is_empty()).then(|| {
        quote!(
            const _: () = __tp::require_all_included(<Catalog as __tp::Catalog>::MANIFEST);
        )
    });
    quote! {
        const __TABLEPRO_STANDING: &__tp::Standing = &__tp::Standing {
            current: #current,
            released: #released,
            waivers: &[#(#waivers),*],
            features_off: &[#features_off],
            report_only: __tp::is_switched_on(::core::option_env!("TABLEPRO_REPORT")),
        };
        const __TABLEPRO_RELEASED: &[&[u8]] = &[#(#items),*];
        #[allow(unused_imports)]
        use __tp::Absent as _;
        #whole
        #(#checks)*
    }
}

fn check(index: usize, Released { item, fingerprint }: &Released, includes: &[Path]) -> TokenStream {
    let (key, fingerprint) = (key(item.head.kind, item.head.name), fingerprint.unwrap_or_default());
    quote! {
        #[allow(long_running_const_eval)]
        const _: () = __tp::check(
            __TABLEPRO_STANDING,
            <__tp::Probe<Catalog, #key>>::FOUND,
            &[#(<__tp::Probe<#includes, #key>>::FOUND),*],
            #fingerprint,
            __TABLEPRO_RELEASED[#index],
        );
    }
}

/// Lets `deprecated_by` name a function of an included catalog.
fn include(index: usize, other: &Path) -> TokenStream {
    quote_spanned! {other.span()=>
        impl<const FUNCTION: u64, Place> __tp::Function<FUNCTION, __tp::Included<#index, Place>> for Catalog
        where
            #other: __tp::Function<FUNCTION, Place>,
        {
            const SUCCESSOR: __tp::Successor = <#other as __tp::Function<FUNCTION, Place>>::SUCCESSOR;
        }
    }
}
