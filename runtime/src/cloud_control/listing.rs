//! Lists, whose pages may be empty, may overlap and may never end.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::client::Client;
use super::failure::{Failure, Stage};
use super::service::{Live, Page, Reply, Service};
use super::trace::Entry;

/// A service that filters after it pages sends many empty pages, but not this many in a row.
const MOST_IDLE_PAGES: u32 = 500;

impl<S: Service> Client<S> {
    /// The identifiers of up to `limit` resources, each once.
    pub async fn list(&self, model: Option<&Json>, limit: usize) -> Result<Vec<String>, Failure> {
        Ok(self.list_live(model, limit).await?.into_iter().map(|live| live.identifier).collect())
    }

    /// The same with their properties, of which a list may give few or none.
    pub async fn list_live(
        &self,
        model: Option<&Json>,
        limit: usize,
    ) -> Result<Vec<Live>, Failure> {
        let fetch = |page: Option<String>| async move {
            self.call("ListResources", || self.service.list(model, page.as_deref())).await
        };
        let listed = gather(fetch, |live| &live.identifier, limit).await;
        let entry = Entry::List(model, listed.as_deref().unwrap_or_default());
        self.record(entry, listed.as_ref().err()).await;
        listed
    }

    /// The token of a create that is still at work on the resource with this id.
    pub(super) async fn running_create(&self, id: &str) -> Result<Option<String>, Failure> {
        let fetch = |page: Option<String>| async move {
            self.call("ListResourceRequests", || self.service.running_creates(page.as_deref()))
                .await
        };
        let running = gather(fetch, |event| &event.request_token, usize::MAX).await?;
        let ours = running.into_iter().find(|event| event.identifier.as_deref() == Some(id));
        Ok(ours.map(|event| event.request_token))
    }
}

async fn gather<T, F: Reply<Page<T>>>(
    fetch: impl Fn(Option<String>) -> F,
    key: fn(&T) -> &String,
    limit: usize,
) -> Result<Vec<T>, Failure> {
    let (mut items, mut seen, mut tokens) = (Vec::new(), HashSet::new(), HashSet::new());
    let (mut next, mut idle) = (None, 0);
    loop {
        let (page, before) = (fetch(next).await?, items.len());
        items.extend(page.items.into_iter().filter(|item| seen.insert(key(item).clone())));
        // An empty page is not the end. Only a missing token is.
        let (Some(token), true) = (page.next, items.len() < limit) else {
            items.truncate(limit);
            return Ok(items);
        };
        let endless = |message: String| Err(Failure::new(Stage::Broken, "EndlessList", message));
        idle = if items.len() == before { idle + 1 } else { 0 };
        if idle == MOST_IDLE_PAGES {
            return endless(format!("The list gave {idle} pages in a row with nothing new."));
        }
        if !tokens.insert(token.clone()) {
            return endless("The pages of the list go round in a circle.".to_owned());
        }
        next = Some(token);
    }
}
